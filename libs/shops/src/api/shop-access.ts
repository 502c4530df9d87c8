import type { Source } from '#contracts';

type Access = Pick<Source, 'options' | 'secrets'>;

export const hasApi = ({ options, secrets }: Access): boolean => Boolean(options.api_url && secrets.credentials);

export const canLoad = (source: Access): boolean => hasApi(source) || Boolean(source.secrets.load_url);
