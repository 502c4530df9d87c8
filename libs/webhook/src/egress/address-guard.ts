import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Network = [Address, number];

export const NETWORKS_VARIABLE = 'CARTWIRE_ALLOWED_NETWORKS';
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

const isIn = (address: Address, network: Network): boolean =>
  address.kind() === network[0].kind() && address.match(network);

/** An IPv6 address that only wraps an IPv4 one leads where that one does. */
function parseAddress(text: string): Address {
  const address = ipaddr.process(text);
  return isIn(address, NAT64) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function parseNetwork(text: string): Network {
  const family = isIP(text);
  const cidr = family ? `${text}/${family === 4 ? 32 : 128}` : text;
  if (!isIP(cidr.split('/')[0]!) || !ipaddr.isValidCIDR(cidr))
    throw new Error(`${NETWORKS_VARIABLE}: "${text}" is neither an address nor a range such as 10.1.0.0/16`);
  return ipaddr.parseCIDR(cidr);
}

/** Decides which addresses may be dialled: public ones with encryption, and the operator's networks without it too. */
export class AddressGuard {
  private readonly allowed: Network[];

  constructor(allowedNetworks: readonly string[]) {
    this.allowed = allowedNetworks.map(parseNetwork);
  }

  get allowsPlainText(): boolean {
    return this.allowed.length > 0;
  }

  /** Why the address may not be dialled, or undefined if it may. `secureScheme` is the remedy for plain text. */
  faultOf(text: string, secure: boolean, secureScheme = 'https'): string | undefined {
    const address = parseAddress(text);
    if (this.allowed.some((network) => isIn(address, network))) return undefined;
    const isPublic = address.range() === 'unicast' && (address.kind() === 'ipv4' || isIn(address, GLOBAL_IPV6));
    if (!isPublic) return `${address.toString()} is not a public address, and is not in ${NETWORKS_VARIABLE}`;
    return secure ? undefined : `${address.toString()} needs ${secureScheme}://, as it is not in ${NETWORKS_VARIABLE}`;
  }
}
