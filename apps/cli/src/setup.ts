// The config without the rest of #runtime, which loads Nest and OpenTelemetry: the servers are started before that.
export { readConfig, SetupError, variableOf, type Config } from '../../../libs/runtime/src/config.js';
