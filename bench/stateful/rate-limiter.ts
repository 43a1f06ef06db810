import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { StatefulSubject } from './subject.js';

const client = fc.constantFrom('a', 'b', 'c');

export const rateLimiter: StatefulSubject = {
  name: 'rate limiter',
  specification: `module SYSTEM_Limiter;
type Client = composed of tokens: nat0 strikes: nat0 bannedUntil: nat0 end;
var burst: nat; now: nat0; clients: map string to Client;
process Init(size: nat) ext wr burst wr now wr clients pre size <= 20 post burst = size and now = 0 and clients = {->} end_process;
process Take(name: string, cost: nat) answer: {<Granted>, <Denied>, <Banned>} ext rd burst rd now wr clients
pre cost <= 20
post let c = if name inset dom(~clients) then ~clients(name) else mk_Client(burst, 0, 0) in
  if now < c.bannedUntil then answer = <Banned> and clients = ~clients
  else if cost <= c.tokens then answer = <Granted> and clients = override(~clients, {name -> mk_Client(c.tokens - cost, 0, 0)})
  else if c.strikes < 3 then answer = <Denied> and clients = override(~clients, {name -> mk_Client(c.tokens, c.strikes + 1, 0)})
  else answer = <Denied> and clients = override(~clients, {name -> mk_Client(c.tokens, 0, now + 45)})
end_process;
process Refill(name: string) ext rd burst wr clients
post if name inset dom(~clients) then clients = override(~clients, {name -> modify(~clients(name), tokens -> burst)}) else clients = ~clients
end_process;
process CountBanned() count: nat0 ext rd now rd clients post count = card({k | k: dom(clients) & now < clients(k).bannedUntil}) end_process;
process Wait(ticks: nat) ext wr now pre ticks <= 100 post now = ~now + ticks end_process;
end_module;`,
  faults: [
    'last token',
    'ban one tick long',
    'grant keeps strikes',
    'refill lifts ban',
    'second ban doubles',
    'ban keeps strikes',
    'count stops at two',
  ],
  create(fault, burst) {
    const clients = new Map<string, { tokens: number; strikes: number; bannedUntil: number }>();
    const bannedBefore = new Set<string>();
    let now = 0;
    return {
      take(name: string, cost: number) {
        const entry = clients.getOrInsert(name, { tokens: burst, strikes: 0, bannedUntil: -1 });
        if (now < entry.bannedUntil + Number(fault === 'ban one tick long')) return 'Banned';
        if (cost + Number(fault === 'last token') <= entry.tokens) {
          entry.tokens -= cost;
          if (fault !== 'grant keeps strikes') entry.strikes = 0;
          return 'Granted';
        }
        if (++entry.strikes <= 3) return 'Denied';
        entry.bannedUntil = now + (fault === 'second ban doubles' && bannedBefore.has(name) ? 90 : 45);
        if (fault !== 'ban keeps strikes') entry.strikes = 0;
        bannedBefore.add(name);
        return 'Denied';
      },
      refill(name: string) {
        const entry = clients.get(name);
        if (entry) Object.assign(entry, { tokens: burst }, fault === 'refill lifts ban' && { bannedUntil: -1 });
      },
      countBanned() {
        const count = [...clients.values()].filter(({ bannedUntil }) => now < bannedUntil).length;
        return fault === 'count stops at two' ? Math.min(count, 2) : count;
      },
      wait: (ticks: number) => void (now += ticks),
    };
  },
  maxSize: 20,
  createModel: (size) => rateLimiter.create(undefined, size),
  commands: [
    fc
      .tuple(client, fc.integer({ min: 1, max: 20 }))
      .map((inputs) => (model, system) => assert.equal(system.take(...inputs), model.take(...inputs))),
    client.map((name) => (model, system) => [model, system].forEach((each) => each.refill(name))),
    fc.constant((model, system) => assert.equal(system.countBanned(), model.countBanned())),
    fc
      .oneof(fc.integer({ min: 1, max: 10 }), fc.integer({ min: 1, max: 100 }))
      .map((ticks) => (model, system) => [model, system].forEach((each) => each.wait(ticks))),
  ],
};
