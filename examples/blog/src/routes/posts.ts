import { Router } from "express";
import { currentUser } from "../auth.js";
import { db } from "../db.js";
import { NewComment, NewPost, PostChanges, PostPath, PostSearch } from "../schemas.js";

export const posts = Router();

const byline = { select: { name: true } };

posts.get("/", async (req, res) => {
  const { title } = PostSearch.parse(req.query);
  res.json(await db.post.findMany({ where: { title: { contains: title } }, include: { author: byline } }));
});

posts.post("/", async (req, res) => {
  const author = await currentUser(req);
  const draft = NewPost.parse(req.body);
  res.status(201).json(await db.post.create({ data: { ...draft, authorId: author.id } }));
});

posts.get("/:postId", async (req, res) => {
  const { postId } = PostPath.parse(req.params);
  res.json(await db.post.findUniqueOrThrow({ where: { id: postId }, include: { comments: { include: { author: byline } } } }));
});

posts.patch("/:postId", async (req, res) => {
  const author = await currentUser(req);
  const { postId } = PostPath.parse(req.params);
  res.json(await db.post.update({ where: { id: postId, authorId: author.id }, data: PostChanges.parse(req.body) }));
});

posts.delete("/:postId", async (req, res) => {
  const author = await currentUser(req);
  const { postId } = PostPath.parse(req.params);
  await db.post.delete({ where: { id: postId, authorId: author.id } });
  res.status(204).end();
});

posts.post("/:postId/comments", async (req, res) => {
  const author = await currentUser(req);
  const { postId } = PostPath.parse(req.params);
  const { body } = NewComment.parse(req.body);
  res.status(201).json(await db.comment.create({ data: { body, postId, authorId: author.id } }));
});
