export const databaseUrl = process.env.BLOG_DATABASE_URL ?? "file:blog.db";
export const port = Number(process.env.BLOG_PORT ?? 3000);
