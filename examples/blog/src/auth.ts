import { randomBytes, scryptSync, timingSafeEqual } from "node:crypto";
import type { Request } from "express";
import { db } from "./db.js";
import { Unauthorized } from "./errors.js";
import type { User } from "./generated/client.js";

export function hashPassword(password: string, salt: string = randomBytes(16).toString("hex")): string {
  return `${salt}:${scryptSync(password, salt, 32).toString("hex")}`;
}

export async function logIn(email: string, password: string): Promise<string> {
  const user = await db.user.findUnique({ where: { email } });
  if (!user || !matches(password, user.passwordHash)) {
    throw new Unauthorized("wrong email or password");
  }
  const session = await db.session.create({ data: { token: randomBytes(24).toString("hex"), userId: user.id } });
  return session.token;
}

function matches(password: string, hash: string): boolean {
  const [salt] = hash.split(":");
  return timingSafeEqual(Buffer.from(hashPassword(password, salt)), Buffer.from(hash));
}

export async function currentUser(req: Request): Promise<User> {
  const token = req.headers.authorization?.replace("Bearer ", "") ?? "";
  const session = await db.session.findUnique({ where: { token }, include: { user: true } });
  if (!session) {
    throw new Unauthorized("log in first");
  }
  return session.user;
}
