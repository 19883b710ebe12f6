from farman.cli.main import main

main()
