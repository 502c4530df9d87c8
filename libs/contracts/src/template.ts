import { z } from 'zod';

const JSON_TYPE = 'application/json';
const MEDIA_TYPE = /^[\w!#$&^.+-]+\/[\w!#$&^.+-]+( *; *[\w!#$&^.+-]+=([\w!#$&^.+-]+|"[ !#-[\]-~]*"))*$/;
const OTHER_CHARSET = /; *charset=(?!"?utf-?8"?( *;|$))/i;

export const HTTP_METHODS = ['POST', 'PUT', 'PATCH'] as const;
export type HttpMethod = (typeof HTTP_METHODS)[number];

export const endpointTemplate = z.strictObject({
  content_type: z
    .string()
    .trim()
    .max(200)
    .regex(MEDIA_TYPE, 'must be a media type, such as "application/xml"')
    .refine((type) => !OTHER_CHARSET.test(type), 'cannot name another charset: a template is sent as UTF-8')
    .default(JSON_TYPE)
    .describe('It also decides how values are escaped'),
  body: z.string().min(1).max(32_768).describe("Liquid over the envelope's fields, such as `{{ data.object.number }}`"),
});
export type EndpointTemplate = z.infer<typeof endpointTemplate>;

/** The content type of every body that an endpoint is sent, batches too. */
export const contentTypeOf = ({ template }: { template: EndpointTemplate | null }): string =>
  template?.content_type ?? JSON_TYPE;
