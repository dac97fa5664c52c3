// The peer in a worker, as a page that must never freeze would have it.

import type { Board } from "../src/board";
import { solveWithPeer } from "./peer";

self.onmessage = ({ data }: MessageEvent<string>) => self.postMessage(JSON.stringify(solveWithPeer(JSON.parse(data) as Board)));
