// The little of Node that the gateway uses.
declare module "node:child_process" {
  export function spawn(program: string, args: string[], options: object): any;
}
declare module "node:readline" {
  export function createInterface(options: { input: unknown }): AsyncIterable<string>;
}
declare const Buffer: { from(bytes: Uint8Array): { toString(encoding: string): string } };
