import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { Bookings } from './bookings.mjs';

async function routeRequest(bookings, request) {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (request.method === 'GET') return [200, bookings.list(searchParams.get('guest'))];
  if (request.method === 'DELETE') return [bookings.cancel(Number(pathname.split('/').at(-1))) ? 200 : 404, {}];
  const { guest, room, startHour, endHour } = await json(request);
  const result = bookings.book(guest, room, startHour, endHour);
  return [result.refusal ? 409 : 201, result];
}

export function createBookingServer(bookingsPerGuest) {
  const bookings = new Bookings(bookingsPerGuest);
  return createServer(async (request, response) => {
    const [status, body] = await routeRequest(bookings, request);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }).on('close', () => bookings[Symbol.dispose]());
}
