// Well-framed logs whose events make no sense together, for what must hold on any input.
import { type Event, event, NO_CAP, text, u16, u32, u64 } from "./builder.ts";
import { randomNumbers } from "./random.ts";

export function nonsense(seed: number, count: number): Event[] {
  const below = randomNumbers(seed);
  const oneOf = <T>(...choices: T[]): T => choices[below(choices.length)] as T;
  const thread = () => u32(oneOf(below(6), below(6), 4096 + below(3), 0xffffffff));
  const cap = () => oneOf(0, 1, 2, 0, 1, 2, 65534, NO_CAP);
  const big = () => u64(oneOf<number | bigint>(0, below(1000), below(2 ** 30), 2n ** 64n - 1n));
  const many = (n: number) => Array.from({ length: n }, big);
  const words = () =>
    text(
      oneOf("START a", "STOP a", "START 1 b", "STOP 1 b", "ot2 begin span 1 c", "ot2 end span 1"),
    );
  const makers: [ids: number[], fields: () => Buffer[]][] = [
    [[0, 1, 1, 1, 3, 15], () => [thread()]],
    [[2], () => [thread(), u16(below(23)), thread()]],
    [[2], () => [thread(), u16(oneOf(5, 7, 8, 12)), thread()]],
    [[4, 8], () => [thread(), u16(cap())]],
    [[9, 10, 11, 12, 20, 21, 22, 35, 38, 200, 202, 203, 204, 205], () => []],
    [[19], () => [words()]],
    [[44], () => [thread(), text(oneOf("w-1", "TimerManager", "x".repeat(40)))]],
    [[45, 46, 47, 48, 39], () => [u16(cap())]],
    [[25, 27], () => [u32(below(2)), u16(oneOf(0, 1, seed % 4 === 0 ? 2 : 0))]],
    [[34], () => many(7)],
    [[49, 50, 51], () => [u32(0), big()]],
    [[53], () => [u32(0), u16(oneOf(0, 1, 999)), ...many(3), u32(below(3)), ...many(3)]],
  ];
  let time = 0;
  return Array.from({ length: count }, () => {
    const [ids, fields] = oneOf(...makers);
    time += oneOf(0, 1, below(1000), below(5_000_000));
    return event(oneOf(...ids), time, cap(), ...fields());
  });
}
