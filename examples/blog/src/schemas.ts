import { z } from "zod";

export const Credentials = z.object({ email: z.email(), password: z.string().min(8) });
export const SignUp = Credentials.extend({ name: z.string().min(1).max(50) });
export const NewPost = z.object({ title: z.string().min(1).max(120), body: z.string().min(1) });
export const PostChanges = NewPost.partial();
export const PostSearch = z.object({ title: z.string().optional() });
export const PostPath = z.object({ postId: z.coerce.number().int() });
export const NewComment = z.object({ body: z.string().min(1).max(500) });
