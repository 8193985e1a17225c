// Package uclass declares classes, and describes them to tools.
//
// A class is a struct whose first field is its parent, embedded by value, down
// to uobject.Object. Its exported fields are its properties.
//
// To declare: [Register], with [Defaults], [CastFlag], [Abstract] and
// [Functions]; [RegisterEnum]; [RegisterStruct]. A mistake in a declaration
// panics at once, with the field's name and the cure.
//
// To look up: [Of], [Find], [Classes], [Enums].
//
// To reflect: [Class.Properties], [Property.Type], [Type.Kind].
//
// # Property flags
//
// The struct tag uprop takes these, separated by commas:
//
//	"-"         no property; still traced
//	transient   never saved, loaded or duplicated
//	untraced    transient, and the collector does not look into it
//	traced      entered by the collector and by copies, though it has a mutex or is another module's
//	shared      transient, and never entered: the collector skips it, and copies refer to the same
//	deprecated  loaded, but not saved
//	savegame    saved under the option serialize.SaveGame
//	readonly    scripts, the editor and uobject.Set can't change it
//	min=, max=  the range that they must keep to; loads are not bound
//	was=A|B     loads what files hold under these older names
//
// # Hooks
//
// Hooks are optional methods with pointer receivers, found on the most derived
// type. An override calls its parent's as Go does: p.Actor.PostLoad().
//
//	PostInit()                          every new instance, also before a load fills it
//	Serialize(*serialize.Archive)       after the properties, in both directions; plain structs too
//	PostDuplicate(original uobject.Any) after the whole copy is linked
//	PostLoad() error                    after the whole load is linked
//	AddReferences(func(uobject.Any))    what the collector can't see: closures, channels
//	BeginDestroy()
//	ReadyForFinishDestroy() bool
//	FinishDestroy()
package uclass
