import { PrismaLibSQL } from "@prisma/adapter-libsql";
import { defineConfig } from "prisma/config";
import { databaseUrl } from "./src/config.js";

// With an adapter, Prisma's commands need no engine beyond what npm installs.
export default defineConfig({
  experimental: { adapter: true },
  engine: "js",
  adapter: () => Promise.resolve(new PrismaLibSQL({ url: databaseUrl })),
});
