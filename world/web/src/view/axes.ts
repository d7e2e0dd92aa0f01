/** The world is left-handed and three.js is not, so north is three's −z. */
import { Quaternion, Vector3 } from "three";
import { type Turn, type Vec, vec } from "../model/space";

export const toThree = (v: Vec, out = new Vector3()): Vector3 => out.set(v.X, v.Y, -v.Z);
export const fromThree = (v: Vector3): Vec => vec(v.x, v.y, -v.z);
export const turnToThree = (q: Turn, out = new Quaternion()): Quaternion => out.set(-q.X, -q.Y, q.Z, q.W);
