import { AddressGuard } from './address-guard.js';

const closed = new AddressGuard([]);

test.each(
  `0.0.0.0 10.1.2.3 100.64.0.1 127.8.8.8 169.254.0.1 172.16.0.1 192.0.0.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1
   255.255.255.255 :: ::1 ::a00:1 ::ffff:10.0.0.1 ::ffff:a00:1 64:ff9b::a00:1 2002:a00:1:: 2001::1 fc00::1 fd12::1
   fe80::1%eth0 fec0::1 ff02::1`.split(/\s+/),
)('%s is not public', (address) => {
  expect(closed.faultOf(address, true)).toMatch(/not a public address.*CARTWIRE_ALLOWED_NETWORKS/);
});

test.each(['93.184.215.14', '172.32.0.1', '2a00:1450::1', '::ffff:93.184.215.14', '64:ff9b::5db8:d70e'])(
  '%s is public, and needs HTTPS',
  (address) => {
    expect(closed.faultOf(address, true)).toBeUndefined();
    expect(closed.faultOf(address, false)).toContain('needs https://');
  },
);

test('the operator opens ranges and single addresses, plain HTTP included', () => {
  const guard = new AddressGuard(['10.1.0.0/16', '192.168.0.7', 'fd00::/8']);
  const passes = (address: string) => guard.faultOf(address, false) === undefined;
  expect(['10.1.9.9', '::ffff:10.1.0.1', '192.168.0.7', 'fd00::5'].every(passes)).toBe(true);
  expect(['10.2.0.1', '192.168.0.8', 'fc00::1'].filter(passes)).toEqual([]);
});

test.each(['10.0.0.0/33', 'erp.internal', '10/8', '*'])('the entry %s is refused by name', (entry) => {
  expect(() => new AddressGuard([entry])).toThrow(`CARTWIRE_ALLOWED_NETWORKS: "${entry}"`);
});
