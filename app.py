"""The WSGI entry point. `python app.py` serves the tutor."""

import sys

from tutor.cli import main
from tutor.web import create_app

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))

app = create_app()
