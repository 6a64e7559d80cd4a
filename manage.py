#!/usr/bin/env python3
from comparator.cli import main

if __name__ == "__main__":
    main()
