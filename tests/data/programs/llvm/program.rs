fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

fn never_called(value: i32) -> i32 {
    value * 2
}

macro_rules! twice {
    ($value:expr) => {
        $value + $value
    };
}

fn parse(text: &str) -> Result<i32, std::num::ParseIntError> {
    let number = text.parse::<i32>()?;
    Ok(match number {
        0 => never_called(number),
        1..=9 if number % 2 == 0 => twice!(number),
        _ => larger(number, 5),
    })
}

fn main() {
    let unused = |value: i32| value + 1;
    let sum: i32 = ["2", "x", "7", "40"].iter().filter_map(|text| parse(text).ok()).sum();
    if sum < 0 && larger(1.0, 2.0) > 0.0 {
        unused(sum);
    }
}
