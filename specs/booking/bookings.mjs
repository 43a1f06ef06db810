// vibrato test bookings.sofl --impl bookings.mjs
// Remove AUTOINCREMENT, and SQLite reuses the id of a cancelled booking.
import { DatabaseSync } from 'node:sqlite';

export class Bookings {
  #database = new DatabaseSync(':memory:');
  #quota;

  constructor(bookingsPerGuest) {
    this.#quota = bookingsPerGuest;
    this.#database.exec(
      'CREATE TABLE bookings (id INTEGER PRIMARY KEY AUTOINCREMENT, guest TEXT, room TEXT, startHour INT, endHour INT)',
    );
  }

  book(guest, room, startHour, endHour) {
    if (this.list(guest).length >= this.#quota) return { refusal: 'QuotaReached' };
    const findOverlap = this.#database.prepare(
      'SELECT 1 FROM bookings WHERE room = ? AND startHour < ? AND ? < endHour',
    );
    if (findOverlap.get(room, endHour, startHour)) return { refusal: 'Overlap' };
    const insert = this.#database.prepare('INSERT INTO bookings VALUES (NULL, ?, ?, ?, ?)');
    return { id: insert.run(guest, room, startHour, endHour).lastInsertRowid };
  }

  cancel(id) {
    return this.#database.prepare('DELETE FROM bookings WHERE id = ?').run(id).changes > 0;
  }

  list(guest) {
    return this.#database
      .prepare('SELECT id FROM bookings WHERE guest = ?')
      .all(guest)
      .map(({ id }) => id);
  }

  [Symbol.dispose]() {
    this.#database.close();
  }
}
