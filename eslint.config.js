import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = ['**/*.spec.ts', 'test/**'];
const APPS = ['ingest', 'fanout', 'delivery', 'audit', 'api'];

/** The libs that each lib may import. */
const LIBS = {
  contracts: [],
  client: [],
  receiver: ['contracts'],
  webhook: ['contracts', 'kafka'],
  shops: ['contracts', 'webhook'],
  runtime: ['contracts'],
  kafka: ['contracts', 'runtime'],
  database: ['contracts', 'runtime'],
};

/** The folders of apps/delivery. Each may import only those before it. */
const DELIVERY_LAYERS = [
  'state',
  'tasks',
  'ownership',
  'health',
  'payload',
  'retries',
  'backlog',
  'sending',
  'settling',
  'lanes',
  'owner',
];

const kafkajs = { regex: '^kafkajs', message: 'Only libs/kafka uses kafkajs.' };
const otherProject = { regex: '\\.\\./.*\\bsrc/', message: 'Import a lib by its #name. Only cli composes apps.' };
/** Where an assignment stands by itself, and is not read as a value. */
const PLAIN_ASSIGNMENTS = [
  'ExpressionStatement > *',
  'ArrowFunctionExpression > .body',
  'ForStatement > .init',
  'ForStatement > .update',
  'ForStatement > SequenceExpression > *',
];
const hiddenAssignment = {
  selector: `AssignmentExpression:not(${PLAIN_ASSIGNMENTS.join(', ')})`,
  message: 'Give an assignment a statement of its own.',
};
const forbid = (folder, ...patterns) => ({
  files: [`${folder}/**`],
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist', 'coverage', '.cartwire', '**/*.generated.ts'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: TESTS, languageOptions: { globals: globals.jest } },
  {
    files: ['{apps,libs,bench}/**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      'no-restricted-syntax': ['error', hiddenAssignment],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { files: ['apps/dashboard/**'], extends: [reactHooks.configs.flat.recommended] },
  APPS.map((app) => forbid(`apps/${app}`, kafkajs, otherProject)),
  DELIVERY_LAYERS.map((layer, index) =>
    forbid(`apps/delivery/src/${layer}`, kafkajs, otherProject, {
      regex: `^\\.\\./(?!(${DELIVERY_LAYERS.slice(0, index).join('|')})/)`,
      message: `Imports in apps/delivery run one way: ${DELIVERY_LAYERS.toReversed().join(' > ')}.`,
    }),
  ),
  forbid('apps/dashboard', kafkajs, { ...otherProject, allowTypeImports: true }),
  forbid('apps/cli', kafkajs),
  Object.entries(LIBS).map(([lib, allowed]) =>
    forbid(`libs/${lib}`, otherProject, ...(lib === 'kafka' ? [] : [kafkajs]), {
      regex: `^#(?!(${allowed.join('|')})$)`,
      message: 'Imports run from apps to libs to contracts.',
    }),
  ),
);
