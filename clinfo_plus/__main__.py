from clinfo_plus.cli.main import main

raise SystemExit(main())
