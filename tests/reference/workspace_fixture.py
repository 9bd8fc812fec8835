"""Makes the workspace and results.json beside an experiment in tests/fixtures/version-N.

Usage: workspace_fixture.py OUTSPAN_PROGRAM FIXTURE_FOLDER

Run it once for each new format. A released format's fixture is never made again: it stands for users' files.
"""

import hashlib
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

program, fixture = Path(sys.argv[1]).resolve(), Path(sys.argv[2])

# Steps record where their data and model lay, so the work is done outside the checkout.
with tempfile.TemporaryDirectory() as scratch:
    shutil.copytree(fixture.parent / "models", Path(scratch, "models"))
    folder = Path(scratch, fixture.name)
    folder.mkdir()
    shutil.copy(fixture / "experiment.json", folder)
    (folder / "elsewhere.json").write_text('{"q0": "nine", "q1": "1931"}')

    def outspan(*words):
        command = [program, *words, "--workspace", "workspace"]
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout

    outspan("run", "experiment.json")
    outspan("import", "elsewhere.json", "--data", "../models/questions.json")
    database = sqlite3.connect(folder / "workspace/outspan.db")
    database.executescript("""
        UPDATE runs SET name = 'première', host = '';
        INSERT INTO annotations VALUES ('q0', 'When does the ferry leave?', 1, '["time"]', 'A note');
        INSERT INTO slices VALUES ('gains', 'tuned.correct and not baseline.correct');
        INSERT INTO collection_passages VALUES (1, 'letters', 'a.txt', 'Ada built it.', '');
        INSERT INTO collection_questions VALUES (1, 1, 'typed', 'Who?',
            '{"answers":[{"text":"Ada","span":[0,3]}],"unanswerable":false,"excluded":false,"sources":["typed"]}');
    """)
    database.close()
    (fixture / "results.json").write_bytes(outspan("results", "--json"))
    for record in folder.glob("workspace/**/*.json"):
        record.write_text(record.read_text().replace(scratch, "/elsewhere"))
    # A finished step lists its files' checksums, which must follow that change.
    for mark in folder.glob("workspace/steps/**/done"):
        record = json.loads(mark.read_text())
        for name, facts in record["files"].items():
            if name.endswith(".json"):
                contents = (mark.parent / name).read_bytes()
                facts.update(bytes=len(contents), sha256=hashlib.sha256(contents).hexdigest())
        mark.write_text(json.dumps(record, separators=(",", ":")) + "\n")
    # Weights stay, since a finished step that lacks its files counts as damaged.
    passing = shutil.ignore_patterns("checkpoints", "*lock", "log", "answers-*")
    shutil.copytree(folder / "workspace", fixture / "workspace", ignore=passing)
