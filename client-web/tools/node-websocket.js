// Node 18 and 20 have no WebSocket of their own.
export { WebSocket } from "ws";
