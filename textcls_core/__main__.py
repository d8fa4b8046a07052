from textcls_core.cli import main

main()
