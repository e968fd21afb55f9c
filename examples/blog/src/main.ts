import express from "express";
import { port } from "./config.js";
import { answerError } from "./errors.js";
import { posts } from "./routes/posts.js";
import { users } from "./routes/users.js";

const app = express();
app.use(express.json());
app.use("/api", users);
app.use("/api/posts", posts);
app.use(answerError);
app.listen(port, "127.0.0.1");
