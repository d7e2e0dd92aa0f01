export const HOST = "127.0.0.1";

/**
 * Prints the port, and ends the process when whatever started it has gone.
 * @param {string | import("node:net").AddressInfo | null} address
 */
export function announce(address) {
  if (address === null || typeof address === "string") throw new Error("the server has no port");
  console.log(address.port);
  process.stdin.on("end", () => process.exit()).resume();
}
