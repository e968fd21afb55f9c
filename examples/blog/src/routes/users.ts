import { Router } from "express";
import { currentUser, hashPassword, logIn } from "../auth.js";
import { db } from "../db.js";
import { Credentials, SignUp } from "../schemas.js";

export const users = Router();

users.post("/users", async (req, res) => {
  const { email, name, password } = SignUp.parse(req.body);
  const user = await db.user.create({ data: { email, name, passwordHash: hashPassword(password) } });
  res.status(201).json({ id: user.id, email: user.email, name: user.name });
});

users.post("/login", async (req, res) => {
  const { email, password } = Credentials.parse(req.body);
  res.json({ token: await logIn(email, password) });
});

users.get("/me", async (req, res) => {
  const user = await currentUser(req);
  res.json({ id: user.id, email: user.email, name: user.name });
});
