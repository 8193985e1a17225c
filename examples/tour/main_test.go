package main

func Example() {
	main()
	// Output:
	// Classes
	//   marrow.Object
	//     tour.Actor    Health float32, Target *tour.Actor
	//       tour.Door   Locked bool
	//       tour.Pawn   Team tour.Team, Speed float32
	//     tour.Level    Actors []*tour.Actor
	//
	// Casts, from *Actor
	//   Hall.Hero is a Pawn: true   is a Door: false
	//   Hall.Door is a Pawn: false  is a Door: true
	//
	// A collection: the door is destroyed, and only two rats refer to each other
	//   BeginDestroy: Hall.Door
	//   BeginDestroy: Hall.Rat
	//   BeginDestroy: Hall.Mate
	//   2 live, 3 freed; the hero's Target is now <nil>
	//
	// A save of 602 bytes from the last release, with its report
	//   tour.Actor.Health: converted: int32 to float32 (3 objects)
	//   tour.Pawn.Mana: removed: the saved int64 was skipped (2 objects)
	//   tour.Pawn.Speed: added: it has its default (2 objects)
	//   tour.Turret: placeholder: the class is unknown, and stands in as a tour.Actor (1 object)
	//
	//   Crypt.Knight  tour.Pawn    Health 40, Target Thief, Team Blue, Speed 2.5
	//   Crypt.Thief   tour.Pawn    Health 50, Target Turret, Team Red, Speed 2.5
	//   Crypt.Turret  tour.Turret  Health 50, Target Knight
}
