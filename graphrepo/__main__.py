from graphrepo.cli import main

main(prog_name="graphrepo")
