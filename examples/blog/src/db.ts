import { PrismaLibSQL } from "@prisma/adapter-libsql";
import { databaseUrl } from "./config.js";
import { PrismaClient } from "./generated/client.js";

export const db = new PrismaClient({ adapter: new PrismaLibSQL({ url: databaseUrl }) });
