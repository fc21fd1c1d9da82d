"""A real Neo4j on loopback, started from its Maven artifacts, for where there is no Docker."""

import re
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path

import neo4j
from filelock import FileLock

ROOT = Path(__file__).parents[2]
VERSION = re.search(r"image: neo4j:([\d.]+)", (ROOT / "docker/compose.yaml").read_text())[1]
JARS = ROOT / ".cache" / f"neo4j-{VERSION}"

POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>graphrepo</groupId><artifactId>test-server</artifactId><version>0</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
</dependency></dependencies></project>"""

OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]


def can_start():
    return bool(shutil.which("java") and (shutil.which("mvn") or (JARS / "lib").is_dir()))


def fetch_jars():
    JARS.mkdir(parents=True, exist_ok=True)
    with FileLock(JARS / "lock"):
        if not (JARS / "lib").is_dir():
            (JARS / "pom.xml").write_text(POM)
            goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=partial"]
            subprocess.run(["mvn", "-q", "-B", *goal], cwd=JARS, check=True)
            (JARS / "partial").rename(JARS / "lib")
    return JARS / "lib"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Neo4jServer:
    def __init__(self, home, heap="1g", page_cache="128m", settings=(), jars=(), quick=True):
        """`quick` gives up the optimising compiler, which a short life does not repay."""
        self.home, self.password, self.process = Path(home), secrets.token_hex(8), None
        self.url = f"bolt://127.0.0.1:{free_port()}"
        self.http = f"http://127.0.0.1:{free_port()}"
        tuning = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] if quick else []
        class_path = ":".join([f"{fetch_jars()}/*", *map(str, jars)])
        self.java = ["java", f"-Xmx{heap}", *tuning, *OPENS, "-cp", class_path]
        self._new = True
        (self.home / "conf").mkdir(parents=True)
        lines = [
            "server.default_listen_address=127.0.0.1",
            f"server.bolt.listen_address={self.url.removeprefix('bolt://')}",
            f"server.bolt.advertised_address={self.url.removeprefix('bolt://')}",
            f"server.http.listen_address={self.http.removeprefix('http://')}",
            f"server.memory.pagecache.size={page_cache}",
            "db.tx_log.preallocate=false",
            "dbms.usage_report.enabled=false",
            "client.allow_telemetry=false",
            "server.bolt.telemetry.enabled=false",
            *settings,
        ]
        (self.home / "conf/neo4j.conf").write_text("\n".join(lines))

    def start(self):
        entry = ["org.neo4j.server.CommunityEntryPoint", "--console-mode"]
        folders = [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"]
        with (self.home / "console.log").open("a") as log:
            self.process = subprocess.Popen([*self.java, *entry, *folders], stdout=log, stderr=log)
        if self._new:
            change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
            self._once_up("neo4j", "system", change, new=self.password)
            self._new = False
        self._once_up(self.password, "neo4j", "RETURN 1")
        return self

    def _once_up(self, password, database, query, **parameters):
        deadline = time.monotonic() + 300
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                with (
                    neo4j.GraphDatabase.driver(self.url, auth=("neo4j", password)) as driver,
                    driver.session(database=database) as session,
                ):
                    session.run(query, parameters).consume()
                    return
            except (neo4j.exceptions.DriverError, neo4j.exceptions.TransientError):
                time.sleep(0.3)
        self.kill()
        raise RuntimeError(f"Neo4j did not start:\n{(self.home / 'console.log').read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()


def run_cypher(url, password, query, **parameters):
    """Run a statement as a user at Neo4j Browser would, past graphrepo."""
    with (
        neo4j.GraphDatabase.driver(url, auth=("neo4j", password), notifications_min_severity="OFF") as driver,
        driver.session(database="neo4j") as session,
    ):
        return session.run(query, parameters).data()


def wipe(url, password):
    run_cypher(url, password, "MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS")
    run_cypher(url, password, "MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 5000 ROWS")
