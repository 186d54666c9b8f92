from handlercheck.cli import main

main()
