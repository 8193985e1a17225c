// Package codec turns objects into the files of package wire, and back.
// Packages serialize, asset and prefab are its public faces.
//
//   - Options: [Configure].
//   - Saving: [Save]. graph.go chooses the objects, and encode_*.go writes them.
//   - Loading: [Load]. phases.go gives the order; plan*.go matches saved types with today's, and decode_*.go follows the plans.
//   - Prefabs: library.go keeps them as records, template.go reads them, and
//     scratch.go migrates them. assemble*.go and settle.go merge instances into a
//     layout, which decode_layout.go loads, or rewrite.go loads in place for
//     [Reload] and [Revert]. compare.go and save_instances.go go the other way.
//   - KeepUnknown: keep*.go and stand_in.go.
//   - Loading in steps: [OverFrames] in steps.go, and the [Pacer].
//   - What a load would do, for the schema check: [Planner].
package codec
