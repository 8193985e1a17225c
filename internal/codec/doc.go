// Package codec turns objects into the files of package wire, and back.
// Packages serialize, asset and prefab are its public faces.
//
//   - Options: [Configure].
//   - Saving: [Save]. graph.go chooses the objects, and encode_*.go writes them.
//   - Loading: [Load], or [Begin] in steps. phases.go gives the order; plan*.go matches saved types with today's, and decode_*.go follows the plans.
//   - What a load would do, for the schema check: [Planner].
package codec
