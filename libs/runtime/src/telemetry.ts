import type { IncomingMessage, ServerResponse } from 'node:http';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { enableSpans } from './tracing.js';
import { within } from './waiting.js';

const LAST_EXPORT_MS = 1000;

const prometheus = new PrometheusExporter({ preventServerStart: true });

export function answerMetrics(request: IncomingMessage, response: ServerResponse): void {
  prometheus.getMetricsRequestHandler(request, response);
}

/** Starts OpenTelemetry for this process, and gives the function that stops it. */
export function startTelemetry(name: string): () => Promise<unknown> {
  const { env } = process;
  const exporter =
    env.OTEL_TRACES_EXPORTER || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const exportsSpans = Boolean(exporter) && exporter !== 'none' && env.OTEL_SDK_DISABLED !== 'true';
  const sdk = new NodeSDK({
    serviceName: env.OTEL_SERVICE_NAME || name,
    metricReaders: [prometheus],
    logRecordProcessors: [],
    // A span's parent travels with its event. An ambient context would be the batch's, and would tax every promise.
    contextManager: null as never,
    ...(!exportsSpans && { spanProcessors: [] }),
  });
  sdk.start();
  if (exportsSpans) enableSpans();
  return () => within(LAST_EXPORT_MS, sdk.shutdown()).catch(() => undefined);
}
