import type { NextFunction, Request, Response } from "express";
import { z } from "zod";
import { Prisma } from "./generated/client.js";

export class Unauthorized extends Error {}

const refusals: Record<string, [status: number, error: string] | undefined> = {
  P2002: [409, "already taken"],
  P2003: [404, "not found"],
  P2025: [404, "not found"],
};

export function answerError(error: unknown, _req: Request, res: Response, next: NextFunction): void {
  const refusal = error instanceof Prisma.PrismaClientKnownRequestError ? refusals[error.code] : undefined;
  if (refusal) {
    res.status(refusal[0]).json({ error: refusal[1] });
  } else if (error instanceof z.ZodError) {
    res.status(422).json({ error: z.prettifyError(error) });
  } else if (error instanceof Unauthorized) {
    res.status(401).json({ error: error.message });
  } else {
    next(error);
  }
}
