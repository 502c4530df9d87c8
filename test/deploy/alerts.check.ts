import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { succeed, tool } from './rig/tools.js';

const RULES = 'deploy/helm/cartwire/files/alerts.yaml';
const CASES = 'test/deploy/alerts.test.yaml';

const rules: { alert: string; annotations: { runbook: string } }[] = parse(readFileSync(RULES, 'utf8')).groups[0].rules;

test('promtool passes the cases', async () => {
  expect(await succeed(await tool('promtool'), ['test', 'rules', CASES])).toContain('SUCCESS');
});

test.each(rules)('$alert has a case and a runbook', ({ alert, annotations }) => {
  expect(readFileSync(CASES, 'utf8')).toContain(`alertname: ${alert}\n`);
  expect(annotations.runbook).toBe(`docs/runbooks.md#${alert.toLowerCase()}`);
  expect(readFileSync('docs/runbooks.md', 'utf8')).toContain(`\n## ${alert}\n`);
});
