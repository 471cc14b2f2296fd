"""What disks and transfers do to files."""

import random


def damaged(clean, count):
    """Copies that are, in turn, cut short, with flipped bits, a zeroed block and two swapped blocks."""
    chance = random.Random(0)
    for number in range(count):
        data, size = bytearray(clean), min(chance.choice([16, 512]), len(clean) // 4)
        one, other = (slice(start, start + size) for start in chance.sample(range(len(data) - size), 2))
        match number % 4:
            case 0:
                del data[one.start :]
            case 1:
                for _ in range(chance.choice([1, 20])):
                    data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            case 2:
                data[one] = bytes(size)
            case 3:
                data[one], data[other] = data[other], data[one]
        yield bytes(data)
