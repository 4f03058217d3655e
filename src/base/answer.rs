//! Answers as data. The macro `answer!` declares a struct, and with it the fields that JSON, Python and any
//! other front end then give, so that no front end lists them again.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt;

/// A part of an answer.
pub enum Value<'a> {
    /// It does not apply.
    Null,
    /// Yes or no.
    Truth(bool),
    /// A whole number of any size. JSON has it as a decimal string, since it may outgrow a double.
    Integer(BigInt),
    /// A measured number.
    Decimal(f64),
    /// An exact number, which JSON has as `"1/6"`.
    Fraction(&'a Fraction),
    /// An exact number, which JSON has as a decimal.
    Mean(&'a Fraction),
    /// Any text.
    Text(String),
    /// Each item is made when it is needed, as all of them at once may not fit in memory.
    List(Box<dyn Fn() -> Box<dyn Iterator<Item = Value<'a>> + 'a> + 'a>),
    /// Values by keys that are not known beforehand.
    Table(Vec<(String, Value<'a>)>),
    /// A struct, by its name.
    Record(&'static str, Vec<Field<'a>>),
}

/// One field of a [`Value::Record`].
pub struct Field<'a> {
    /// Its name.
    pub key: &'static str,
    /// What it holds.
    pub value: Value<'a>,
    /// What it can hold.
    pub kind: fn() -> Type,
    /// Whether it can also be null.
    pub is_optional: bool,
}

/// What a [`Value`] can be, for front ends that declare types.
#[allow(missing_docs, reason = "each is as the value of its name")]
pub enum Type {
    Truth,
    Integer,
    Decimal,
    Fraction,
    Text,
    /// One of these texts.
    Choice(Vec<&'static str>),
    List(Box<Type>),
    Table(Box<Type>),
    /// The fields have no values.
    Record {
        name: &'static str,
        about: &'static str,
        fields: Vec<Field<'static>>,
    },
}

/// What can be part of an answer.
pub trait Data: 'static {
    /// What any of these can be.
    fn kind() -> Type;

    /// What this one is.
    fn value(&self) -> Value<'_>;

    /// Adds it to the fields of a record. A struct adds its own fields, so that records stay flat.
    fn add_to<'a>(data: Option<&'a Self>, key: &'static str, fields: &mut Vec<Field<'a>>) {
        fields.push(Field { key, value: data.map_or(Value::Null, Self::value), kind: Self::kind, is_optional: false });
    }

    /// The fields that it adds to a record.
    fn fields<'a>(data: Option<&'a Self>, key: &'static str) -> Vec<Field<'a>> {
        let mut fields = Vec::new();
        Self::add_to(data, key, &mut fields);
        fields
    }
}

/// Declares a struct whose fields are those of an answer. Front ends know it by its own name, or by
/// the one after `as`.
macro_rules! answer {
    ($(#[$($attribute:tt)*])* pub struct $name:ident $(as $alias:ident)? {
        $($(#[$doc:meta])* pub $field:ident: $type:ty,)*
    }) => {
        $(#[$($attribute)*])*
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        const _: () = {
            use $crate::base::answer::{Data, Field, Type, Value};
            const NAME: &str = [$(stringify!($alias),)? stringify!($name)][0];

            impl Data for $name {
                fn kind() -> Type {
                    Type::Record { name: NAME, about: concat!($(answer!(@doc $($attribute)*)),*), fields: Self::fields(None, "") }
                }

                fn value(&self) -> Value<'_> {
                    Value::Record(NAME, Self::fields(Some(self), ""))
                }

                fn add_to<'a>(data: Option<&'a Self>, _: &'static str, fields: &mut Vec<Field<'a>>) {
                    $(<$type>::add_to(data.map(|data| &data.$field), stringify!($field).trim_start_matches("r#"), fields);)*
                }
            }
        };
    };
    (@doc doc = $line:literal) => { $line };
    (@doc $($other:tt)*) => { "" };
}
pub(crate) use answer;

/// Declares an enum whose variants are known to users by name.
macro_rules! choices {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$attribute])*
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            /// Each, with its name.
            pub const NAMES: &[(&str, Self)] = &[$(($text, Self::$variant)),*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self { $(Self::$variant => $text),* })
            }
        }

        impl $crate::base::answer::Data for $name {
            fn kind() -> $crate::base::answer::Type {
                $crate::base::answer::Type::Choice(vec![$($text),*])
            }

            fn value(&self) -> $crate::base::answer::Value<'_> {
                $crate::base::answer::Value::Text(self.to_string())
            }
        }
    };
}
pub(crate) use choices;

/// Says how a plain type is a [`Value`].
macro_rules! data {
    ($($type:ty),* as $kind:ident: |$data:ident| $value:expr) => {$(
        impl $crate::base::answer::Data for $type {
            fn kind() -> $crate::base::answer::Type {
                $crate::base::answer::Type::$kind
            }

            fn value(&self) -> $crate::base::answer::Value<'_> {
                let $data = self;
                $value
            }
        }
    )*};
}
pub(crate) use data;

data!(bool as Truth: |truth| Value::Truth(*truth));
data!(u8, u32, u64, usize, i64 as Integer: |number| Value::Integer((*number).into()));
data!(BigInt as Integer: |number| Value::Integer(number.clone()));
data!(BigUint as Integer: |number| Value::Integer(number.clone().into()));
data!(f64 as Decimal: |number| Value::Decimal(*number));
data!(Fraction as Fraction: |fraction| Value::Fraction(fraction));
data!(Mean as Fraction: |mean| Value::Mean(&mean.0));
data!(String, &'static str as Text: |text| Value::Text(text.to_string()));

impl<T: Data> Data for Option<T> {
    fn kind() -> Type {
        T::kind()
    }

    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::value)
    }

    fn add_to<'a>(data: Option<&'a Self>, key: &'static str, fields: &mut Vec<Field<'a>>) {
        let own = T::fields(data.and_then(Option::as_ref), key);
        fields.extend(own.into_iter().map(|field| Field { is_optional: true, ..field }));
    }
}

impl<T: Data> Data for Vec<T> {
    fn kind() -> Type {
        Type::List(T::kind().into())
    }

    fn value(&self) -> Value<'_> {
        Value::List(Box::new(|| Box::new(self.iter().map(T::value))))
    }
}

/// A question is decided, or else tells what it can. A record has the fields of both, after `decided`.
impl<Decided: Data, Undecided: Data> Data for Result<Decided, Undecided> {
    fn kind() -> Type {
        Decided::kind()
    }

    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, Decided::value)
    }

    fn add_to<'a>(data: Option<&'a Self>, key: &'static str, fields: &mut Vec<Field<'a>>) {
        bool::add_to(data.map(|data| if data.is_ok() { &true } else { &false }), "decided", fields);
        Decided::add_to(data.and_then(|data| data.as_ref().ok()), key, fields);
        Undecided::add_to(data.and_then(|data| data.as_ref().err()), key, fields);
    }
}

/// There is nothing to tell.
impl Data for () {
    fn kind() -> Type {
        Type::Choice(Vec::new())
    }

    fn value(&self) -> Value<'_> {
        Value::Null
    }

    fn add_to<'a>(_: Option<&'a Self>, _: &'static str, _: &mut Vec<Field<'a>>) {}
}

impl<Key: fmt::Display + 'static, T: Data> Data for BTreeMap<Key, T> {
    fn kind() -> Type {
        Type::Table(T::kind().into())
    }

    fn value(&self) -> Value<'_> {
        Value::Table(self.iter().map(|(key, each)| (key.to_string(), each.value())).collect())
    }
}

/// A quotient of whole numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fraction(pub BigUint, pub BigUint);

/// A [`Fraction`] that people read as a decimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mean(pub Fraction);

impl Fraction {
    /// About its value.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().zip(self.1.to_f64()).map_or(f64::NAN, |(numerator, denominator)| numerator / denominator)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.1 == 1u32.into() { self.0.fmt(f) } else { write!(f, "{}/{}", self.0, self.1) }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => json.serialize_none(),
            Self::Truth(truth) => json.serialize_bool(*truth),
            Self::Integer(number) => json.collect_str(number),
            Self::Decimal(number) => json.serialize_f64(*number),
            Self::Fraction(fraction) => json.collect_str(fraction),
            Self::Mean(fraction) => json.serialize_f64(fraction.to_f64()),
            Self::Text(text) => json.serialize_str(text),
            Self::List(items) => json.collect_seq(items()),
            Self::Table(entries) => json.collect_map(entries.iter().map(|(key, value)| (key, value))),
            Self::Record(_, fields) => json.collect_map(fields.iter().map(|field| (field.key, &field.value))),
        }
    }
}
