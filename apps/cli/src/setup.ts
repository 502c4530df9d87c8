// Commands take the config from here, because #runtime as a whole loads Nest and OpenTelemetry, which most do not need.
export { readConfig, SetupError, variableOf, type Config } from '../../../libs/runtime/src/config.js';
