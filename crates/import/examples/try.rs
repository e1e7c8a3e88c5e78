//! `try FILE... --out DIR [--clip BOX] [--projection CRS] [--ignore-classes] [--league]`, without the simulators.

fn main() -> Result<(), String> {
    let mut request = rescuesim_import::Request { overwrite: true, ..Default::default() };
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        let mut value = || words.next().unwrap_or_default();
        match &*word {
            "--out" => request.out = value().into(),
            "--clip" => request.clip = Some(value().parse()?),
            "--projection" => {
                request.projection = Some(rescuesim_import::Projection::parse(&value())?)
            }
            "--ignore-classes" => request.survey.ignore_classes = true,
            "--league" => request.league = true,
            _ => request.files.push(word.into()),
        }
    }
    match rescuesim_import::import(&request) {
        Ok(report) => print!("{}", report.summary()),
        Err(error) => {
            eprintln!("error: {error}");
            std::process::exit(2)
        }
    }
    Ok(())
}
