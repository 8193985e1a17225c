// Package cast tests an object's class, and converts it.
//
// [To] gives the object as a base or derived Go type. [IsA] and [IsExactly]
// test against a class known at run time. [Interface] reaches the most derived
// type's methods. To and IsA inline, allocate nothing, and take the same time
// at any depth.
//
// Casts answer for the type alone: a destroyed object still casts, and
// uobject.IsValid answers for life. What is no object gives nil or false.
//
// With the build tag marrowcheck, every To and IsA also checks that the cast
// flags, the base chain and a walk of the super pointers agree, and panics if not.
package cast
