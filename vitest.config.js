import { defineConfig } from 'vitest/config';

const INSTALL_TESTS = 'test/package/install.test.ts';
const INTEGRATION_TESTS = 'test/**/*.integration.test.ts';
const EXPORTED_SUITES = ['generated/*.test.js', 'test/compatibility/format-1/*.test.js'];

export default defineConfig({
  test: {
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Test files share a process, so that the source is loaded and Z3 is compiled once for each core.
    isolate: false,
    // The generated suites import the built runtime, which must run as it does for a user.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: [INSTALL_TESTS, INTEGRATION_TESTS] },
      },
      { extends: true, test: { name: 'integration', include: [INTEGRATION_TESTS, ...EXPORTED_SUITES] } },
      // These need git and the npm registry, so `npm test` excludes them.
      { extends: true, test: { name: 'install', include: [INSTALL_TESTS], testTimeout: 900_000 } },
    ],
  },
});
