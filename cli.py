"""Run the command from a checkout: python cli.py classify FILE."""

from xlsenti.cli import main

if __name__ == "__main__":
    main()
