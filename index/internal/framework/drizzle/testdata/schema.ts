import { foreignKey, int, mysqlTable, mysqlTableCreator, primaryKey, timestamp } from "drizzle-orm/mysql-core";

const stamps = { madeAt: timestamp("made_at") };
const key = () => int("key");
const createTable = mysqlTableCreator((name) => `app_${name}`);

export const clubs = createTable("clubs", (t) => ({ id: t.int().primaryKey(), ...stamps }));
export const seats = mysqlTable(
  "seats",
  { row: key(), clubId: int("club_id").references(() => clubs.id), hostId: int({ unsigned: true }) },
  (t) => [primaryKey({ columns: [t.row, t.clubId] }), foreignKey({ columns: [t.hostId], foreignColumns: [clubs.id] })],
);
