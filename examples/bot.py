"""Takes a body and walks three metres east. Run it as: python bot.py [URL]"""

import sys

import trio

from protocol import connect


async def main(url: str) -> None:
    async with connect(url, name="bot", token_file="bot.token") as client:
        here = client.position_of(await client.take_body())
        print("Walked from", here, "to", await client.walk_to(here.x + 3, here.z))


trio.run(main, sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8080")
