"""python -m xlsenti."""

from xlsenti.cli import main

if __name__ == "__main__":
    main()
