class: test.Thing
versions:
  custom:
    probe: {version: 2, id: 00000007-0000-0007-0000-000700000007}
Parts: [Lock]
inner:
  Lock:
    class: test.Thing
