import os
from pathlib import Path

HOME = Path(os.environ.get("COMPARATOR_HOME", "/tmp/comparator-home"))
HOME.mkdir(parents=True, exist_ok=True)
PROJECT_DIR = Path(__file__).resolve().parent.parent
SECRET_KEY = "draft"
INSTALLED_APPS = ["comparator.core", "comparator.offline"]
