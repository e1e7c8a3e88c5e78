use crate::*;
use std::ops::RangeInclusive;

impl Hello {
    pub fn new(role: Role, name: &str, token: &str) -> Self {
        let (name, token) = (name.into(), token.into());
        Self { protocol_version: PROTOCOL_VERSION, role: role.into(), name, token }
    }
}

impl Pass {
    pub fn new(token: &str) -> Self {
        Self { protocol_version: PROTOCOL_VERSION, token: token.into() }
    }
}

impl Commands {
    pub fn new(cycle: u32, commands: Vec<Command>) -> Self {
        Self { cycle, commands, drawings: Vec::new() }
    }
}

impl Drawing {
    pub const MAX_PER_AGENT: usize = 64;
    pub const MAX_POINTS_PER_AGENT: usize = 1024;
    pub const MAX_TEXT_BYTES: usize = 200;

    /// `colour` is 0xRRGGBB.
    pub fn coloured(self, colour: u32) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

impl TableSpec {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl ParameterSpec {
    pub fn new(name: &str, kind: ParameterType, unit: &str, length: RangeInclusive<u32>) -> Self {
        let (min_length, max_length) = length.into_inner();
        Self { name: name.into(), r#type: kind.into(), unit: unit.into(), min_length, max_length }
    }
}

impl FieldSpec {
    pub fn new(name: &str, unit: &str, min: Option<f32>, max: Option<f32>) -> Self {
        Self { name: name.into(), unit: unit.into(), default_value: 0.0, min, max }
    }
}

impl Command {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn with_numbers(mut self, parameter: &str, numbers: impl IntoIterator<Item = f64>) -> Self {
        self.arguments.entry(parameter.into()).or_default().numbers = numbers.into_iter().collect();
        self
    }

    pub fn with_text(mut self, parameter: &str, text: &str) -> Self {
        self.arguments.entry(parameter.into()).or_default().text = text.into();
        self
    }

    /// Empty if the argument was left out.
    pub fn numbers(&self, parameter: &str) -> &[f64] {
        self.arguments.get(parameter).map_or(&[], |argument| &argument.numbers)
    }

    pub fn with_data(mut self, parameter: &str, data: impl Into<Vec<u8>>) -> Self {
        self.arguments.entry(parameter.into()).or_default().data = data.into().into();
        self
    }

    /// `None` unless the argument is one whole number that can be an id.
    pub fn id(&self, parameter: &str) -> Option<u32> {
        let &[number] = self.numbers(parameter) else { return None };
        (f64::from(number as u32) == number).then_some(number as u32)
    }

    /// Empty if the argument was left out.
    pub fn data(&self, parameter: &str) -> &[u8] {
        self.arguments.get(parameter).map_or(&[], |argument| &argument.data)
    }

    /// Empty if the argument was left out.
    pub fn text(&self, parameter: &str) -> &str {
        self.arguments.get(parameter).map_or("", |argument| &argument.text)
    }
}

impl Outcome {
    pub fn done() -> Self {
        Self::new(OutcomeStatus::Done, "")
    }

    pub fn partial(reason: impl Into<String>) -> Self {
        Self::new(OutcomeStatus::Partial, reason)
    }

    pub fn refused(reason: impl Into<String>) -> Self {
        Self::new(OutcomeStatus::Refused, reason)
    }

    fn new(status: OutcomeStatus, reason: impl Into<String>) -> Self {
        Self { status: status.into(), reason: reason.into(), ..Self::default() }
    }
}
