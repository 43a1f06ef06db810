// vibrato test bookings.sofl --binding http-binding.mjs --sequences 20
import { once } from 'node:events';
import { createBookingServer } from './server.mjs';

export default {
  async create({ bookingsPerGuest }) {
    const server = createBookingServer(bookingsPerGuest).listen(0, '127.0.0.1');
    await once(server, 'listening');
    return { server, url: `http://127.0.0.1:${server.address().port}/bookings` };
  },
  dispose: ({ server }) => server[Symbol.asyncDispose](),
  processes: {
    Book: async ({ url }, inputs) => (await fetch(url, { method: 'POST', body: JSON.stringify(inputs) })).json(),
    Cancel: async ({ url }, { id }) => (await fetch(`${url}/${id}`, { method: 'DELETE' })).ok,
    List: async ({ url }, { guest }) => (await fetch(`${url}?${new URLSearchParams({ guest })}`)).json(),
  },
};
